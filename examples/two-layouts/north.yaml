supplier: north
source:
  location: north.csv
  delimiter: ;
fields:
  sku: Article
  price: Cents * 0.01
