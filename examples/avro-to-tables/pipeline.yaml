# One read of nested Avro fills three tables of our own design.
version: 1
parameters:
  database: out/shop.db
from: ../orders.avro
to:
  - location: ${database}
    table: customers
    mode: replace
    steps:
      - select:
          customer_id: customer.id
          name: customer.name
          email: customer.email
          country: customer.country
      - distinct

  - location: ${database}
    table: orders
    mode: replace
    steps:
      - select:
          order_id: id
          customer_id: customer.id
          placed_at: placed_at
          status: status
          channel: attributes['channel']

  - location: ${database}
    table: order_lines
    mode: replace
    steps:
      - select:
          order_id: id
          line: index(items[*]) + 1
          sku: items[*].sku
          quantity: items[*].quantity
          amount: items[*].price * items[*].quantity
