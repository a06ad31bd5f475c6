"""Why a command is not carried out."""

from s2clientprotocol import error_pb2

SUCCESS = error_pb2.Success


class Refused(Exception):
    """By the name of one of the API's `ActionResult`s."""

    def __init__(self, name: str) -> None:
        self.result: int = error_pb2.ActionResult.Value(name)


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refused(otherwise)
