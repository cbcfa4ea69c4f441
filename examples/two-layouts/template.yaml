# One pipeline for every supplier. A parameter file says where its prices are and how they are laid out.
version: 1
parameters:
  least_price: 0
from: ${source}
steps:
  - select: ${fields}
  - where: price >= :least_price
  - set:
      supplier: :supplier
      price: cast(price as decimal(9,2))
to:
  location: out/${supplier}.avro
  mode: replace
