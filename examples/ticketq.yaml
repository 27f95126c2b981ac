# Start with: TICKETQ_CONFIG=examples/ticketq.yaml npm start
queues:
  support:
    maxSize: 10000
    reserve: { size: 500, maxPriority: 0 }
    bands:
      - { name: gold, maxPriority: 0, weight: 5, slaMs: 900000 }
      - { name: silver, maxPriority: 1, weight: 3, slaMs: 3600000 }
      - { name: bronze, maxPriority: 2, weight: 1, slaMs: 28800000 }
  emails:
    ordering: FIFO
    groupConcurrency: 1 # one at a time for each recipient
    rateLimit:
      count: 100
      perMs: 60000
  exports:
    ordering: FAIR # tenants take turns
    groupMaxSize: 5000
    groups:
      acme: { weight: 5, concurrency: 10 }
  invoices:
    ordering: PAYLOAD
    payloadPath: [total]
    payloadDescending: true

schedules:
  daily-digest:
    cron: "0 8 * * 1-5"
    timezone: Europe/Paris
    queue: emails
    ticket:
      name: Send the digest
      payload: { list: agents }
