"""The Redis layer tells nobody that its connection is lost: it only logs that, once a second."""

import logging
from collections.abc import Callable


def on_lost_connection(listener: Callable[[BaseException | None], None]) -> None:
    """Hand each such fault to the listener instead of the log."""

    def take_over(record: logging.LogRecord) -> bool:
        if record.exc_info:
            listener(record.exc_info[1])
        return not record.exc_info

    logging.getLogger("channels_redis.pubsub").addFilter(take_over)
