import { openSocket } from "../core/socket.js";
import { betweenClicks, swap } from "../core/swap.js";

const list = document.querySelector("[data-lobby]");
const whenFree = betweenClicks(list);

openSocket("/ws/races/", {
  onMessage({ type, html }) {
    if (type === "lobby") whenFree(() => swap(list, html));
  },
  onStatus(status) {
    list.dataset.link = status;
  },
});
