"""Takes tickets one at a time until it is stopped. If it dies, its ticket returns to the queue when the lease lapses."""

import math

from connection import connect
from gql import GraphQLRequest

CLAIM = """mutation {
  claimTickets(queue: "roots", limit: 1, waitMs: 30000, leaseMs: 60000, worker: "python") { lease ticket { payload } }
}"""
COMPLETE = "mutation ($input: CompleteInput!) { completeTickets(inputs: [$input]) { outcome } }"
FAIL = "mutation ($input: FailInput!) { failTickets(inputs: [$input]) { outcome } }"


def handle(payload):
    return math.sqrt(payload)


with connect() as session:
    while True:
        for claim in session.execute(GraphQLRequest(CLAIM))["claimTickets"]:
            try:
                mutation, outcome = COMPLETE, {"result": handle(claim["ticket"]["payload"])}
            except Exception as error:
                mutation, outcome = FAIL, {"message": repr(error)}
            session.execute(GraphQLRequest(mutation, variable_values={"input": {"lease": claim["lease"], **outcome}}))
