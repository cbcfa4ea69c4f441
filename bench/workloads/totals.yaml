from: ${source}
steps:
  - select:
      country: customer.country
      quantity: items[*].quantity
      price: items[*].price
  - where: quantity > 2
  - aggregate:
      by: [country]
      values:
        lines: count(*)
        amount: sum(price * quantity)
to:
  location: ${target}
  format: jsonl
