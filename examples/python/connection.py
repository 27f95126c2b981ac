"""Connects to the server at TICKETQ_URL, with the key in TICKETQ_KEY if there is one."""

import os

from gql import Client
from gql.transport.requests import RequestsHTTPTransport


def connect() -> Client:
    key = os.environ.get("TICKETQ_KEY")
    transport = RequestsHTTPTransport(
        url=os.environ.get("TICKETQ_URL", "http://127.0.0.1:4000/graphql"),
        headers={"Authorization": f"Bearer {key}"} if key else None,
        timeout=60,  # This is above the longest waitMs that these programs ask for.
    )
    return Client(transport=transport)
