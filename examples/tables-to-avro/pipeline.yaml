# Three tables are joined into flat rows, which nest folds into one record for each order.
version: 1
from: orders.csv
steps:
  - join: {from: lines.csv, type: left, on: order_id}
  - join: {from: attributes.csv, type: left, on: order_id}
  - nest:
      schema: order.avsc
      repeat:
        $: order_id
        items[*]: line_no                   # also the array's order
        attributes[*]: attribute_name       # also the map's key
      when:
        payment.Card: method = 'card'
        payment.Transfer: method = 'transfer'
      fields:
        id: order_id
        items[*].sku: sku
        attributes[*]: attribute_value
        payment.Card.last4: card_number
        payment.Transfer.iban: iban
to:
  location: out/orders.avro
  mode: replace
