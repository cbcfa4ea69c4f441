from: ${source}
to:
  location: ${target}
  format: jsonl
