supplier: south
source: south.jsonl
fields:
  sku: upper(products[*].code)
  price: products[*].cost.net
