"""Creates a ticket for each number on the command line, and waits for the results."""

import sys

from connection import connect
from gql import GraphQLRequest

CREATE = """mutation ($inputs: [TicketInput!]!) {
  createTickets(queue: "roots", inputs: $inputs) { id payload }
}"""
AWAIT = """query ($id: ID!) {
  ticket(id: $id, waitMs: 30000) { state finishedAt result failures { message } }
}"""

with connect() as session:
    inputs = [{"name": "square-root", "payload": int(text), "maxAttempts": 2} for text in sys.argv[1:]]
    created = session.execute(GraphQLRequest(CREATE, variable_values={"inputs": inputs}))["createTickets"]

    for each in created:
        ticket = {"finishedAt": None}
        while not ticket["finishedAt"]:
            ticket = session.execute(GraphQLRequest(AWAIT, variable_values={"id": each["id"]}))["ticket"]
        if ticket["state"] == "COMPLETED":
            print(f"{each['payload']}: {ticket['result']}")
        else:
            print(f"{each['payload']}: {ticket['state']} after {len(ticket['failures'])} attempts")
