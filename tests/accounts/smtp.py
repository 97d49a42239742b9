"""Just enough of an SMTP server, on a free local port, to take the site's mail."""

import email
import email.policy
import re
import socketserver
import threading
from base64 import b64decode


class _Conversation(socketserver.StreamRequestHandler):
    def say(self, line):
        self.wfile.write(line + b"\r\n")

    def handle(self):
        self.say(b"421 closed" if self.server.refusing else b"220 ready")
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"QUIT":
                return self.say(b"221 bye")
            if verb == b"EHLO":
                self.say(b"250-hello\r\n250 AUTH PLAIN")
            elif verb == b"AUTH":
                self.server.logins.append(b64decode(line.split()[2]).decode().split("\0")[1:])
                self.say(b"235 welcome")
            elif verb == b"DATA":
                self.say(b"354 go on")
                data = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.mail.append(email.message_from_bytes(data, policy=email.policy.default))
                self.say(b"250 taken")
            else:
                self.say(b"250 ok")
        return None


class MailServer(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.mail = []
        self.logins = []
        self.refusing = False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def to(self, address):
        return [message for message in self.mail if message["To"] == address]

    def link(self, address):
        """Return the link in the latest mail to an address."""
        return re.search(r"http\S+/accounts/\S+", self.to(address)[-1].get_content())[0]
