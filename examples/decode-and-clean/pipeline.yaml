# Each message holds a bare Avro datum, in base64, in one of two versions of its schema.
version: 1
from: messages.jsonl
steps:
  - set:
      payload: from_base64(payload)
  - decode:
      field: payload
      format: datum
      schema_field: version
      schemas: {1: reading-v1.avsc, 2: reading-v2.avsc}
      schema: reading-v2.avsc
  - where: not calibrating
  - set:
      station: upper(trim(station))
      celsius: tenths * 0.1
  - require:
      check: celsius between -90 and 60
      message: no weather is like that
  - aggregate:
      by: [station]
      values:
        readings: count(*)
        lowest: min(celsius)
        highest: max(celsius)
  - sort: station
to:
  location: out/stations.csv
  mode: replace
rejects: out/rejects.jsonl
max_rejects: 10
