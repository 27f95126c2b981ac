"""Does what worker.ts does, with plain GraphQL and Python's standard library."""

import json
import os
import threading
import urllib.request
from datetime import datetime, timedelta

URL = os.environ.get("TICKETQ_URL", "http://127.0.0.1:4000/graphql")
HEADERS = {"content-type": "application/json"}
if os.environ.get("TICKETQ_KEY"):
    HEADERS["authorization"] = "Bearer " + os.environ["TICKETQ_KEY"]

CLAIM = """mutation ($queue: String!) {
  claimTickets(queue: $queue, waitMs: 30000, leaseMs: 30000) {
    lease
    ticket { payload startedAt steps { name value } signals { name value } }
  }
}"""
CREATE_CHILDREN = """mutation ($parent: ParentInput!, $inputs: [TicketInput!]!) {
  createTickets(queue: "ocr", parent: $parent, inputs: $inputs) { state result }
}"""


def call(query, **variables):
    body = json.dumps({"query": query, "variables": variables}).encode()
    with urllib.request.urlopen(urllib.request.Request(URL, body, HEADERS)) as response:
        answer = json.load(response)
    if "errors" in answer:
        raise RuntimeError(answer["errors"][0]["message"])
    return next(iter(answer["data"].values()))


def send(field, input_type, **item):
    """Calls one of the mutations that take a list of inputs with leases."""
    query = f"mutation ($item: {input_type}!) {{ {field}(inputs: [$item]) {{ outcome }} }}"
    if call(query, item=item)[0]["outcome"] != "OK":
        raise RuntimeError("The lease was lost.")


def handle_document(lease, ticket):
    """Runs from the top each time that the ticket is claimed, and returns once it has settled it."""
    steps = {step["name"]: step["value"] for step in ticket["steps"]}
    signals = {signal["name"]: signal["value"] for signal in ticket["signals"]}
    now = datetime.fromisoformat(ticket["startedAt"].replace("Z", "+00:00"))

    def step(name, work):
        if name not in steps:
            steps[name] = work()
            send("saveSteps", "StepInput", lease=lease, name=name, value=steps[name])
        return steps[name]

    def suspend(**wait):
        send("suspendTickets", "SuspendInput", lease=lease, **wait)

    def give_up(message):
        send("failTickets", "FailInput", lease=lease, message=message, retry=False)

    pages = step("split", lambda: ticket["payload"].split("|"))

    # A repeat of this call creates nothing, and answers with the children as they are now.
    inputs = [{"name": "ocr", "payload": page} for page in pages]
    children = call(CREATE_CHILDREN, parent={"lease": lease, "step": "ocr"}, inputs=inputs)
    states = {child["state"] for child in children}
    if states - {"COMPLETED", "FAILED", "CANCELLED"}:
        return suspend(forChildren=True)
    if states - {"COMPLETED"}:
        return give_up("A page could not be read.")

    if "review" not in signals:
        until = step("review", lambda: (now + timedelta(days=7)).isoformat())
        if now >= datetime.fromisoformat(until):
            return give_up("Nobody reviewed the document.")
        return suspend(forSignal="review", until=until)

    texts = [child["result"] for child in children]
    result = " ".join(texts) if signals["review"]["approved"] else None
    send("completeTickets", "CompleteInput", lease=lease, result=result)


def handle_page(lease, ticket):
    send("completeTickets", "CompleteInput", lease=lease, result=ticket["payload"].upper())


def work(queue, handle):
    while True:
        for claim in call(CLAIM, queue=queue):
            try:
                handle(claim["lease"], claim["ticket"])
            except RuntimeError as error:
                print(error)  # The lease lapses, and the ticket is tried again.


threading.Thread(target=work, args=("ocr", handle_page), daemon=True).start()
work("uploads", handle_document)
