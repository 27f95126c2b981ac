#!/bin/sh
# Submits three jobs and awaits their results while three workers share them, with curl as the only client.
# Start a server first: npm start
set -eu
url=${TICKETQ_URL:-http://127.0.0.1:4000/graphql}
queue=curl-$$

# call QUERY VARIABLES
call() {
  answer=$(curl --silent --show-error "$url" --header 'content-type: application/json' \
    ${TICKETQ_KEY:+--header "authorization: Bearer $TICKETQ_KEY"} \
    --data "{\"query\": \"$1\", \"variables\": $2}")
  case $answer in *'"errors":'*) echo "$answer" >&2 && exit 1 ;; esac
  echo "$answer"
}

# field NAME JSON: enough for ids and numbers. Use jq for anything more.
field() {
  rest=${2#*\"$1\":}
  rest=${rest#\"}
  echo "${rest%%[\",\}]*}"
}

work() {
  claim=$(call 'mutation ($queue: String!) { claimTickets(queue: $queue, waitMs: 10000) { lease ticket { payload } } }' \
    "{\"queue\": \"$queue\"}")
  n=$(field payload "$claim")
  call 'mutation ($lease: ID!, $result: JSON) { completeTickets(inputs: [{lease: $lease, result: $result}]) { outcome } }' \
    "{\"lease\": \"$(field lease "$claim")\", \"result\": $((n * n))}" >/dev/null
}

ids=
for n in 1 2 3; do
  created=$(call 'mutation ($queue: String!, $input: TicketInput!) { createTicket(queue: $queue, input: $input) { id } }' \
    "{\"queue\": \"$queue\", \"input\": {\"name\": \"square\", \"payload\": $n}}")
  ids="$ids $(field id "$created")"
done

work &
work &
work &

for id in $ids; do
  ticket=$(call 'query ($id: ID!) { ticket(id: $id, waitMs: 10000) { payload result } }' "{\"id\": \"$id\"}")
  echo "$(field payload "$ticket") squared is $(field result "$ticket")"
done
wait
