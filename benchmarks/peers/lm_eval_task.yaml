task: prompts
dataset_path: json
dataset_kwargs: {data_files: {test: prompts.jsonl}}
test_split: test
output_type: generate_until
doc_to_text: input
doc_to_target: target
generation_kwargs: {until: [], max_gen_toks: 512, temperature: 0}
metric_list:
  - {metric: exact_match, aggregation: mean, higher_is_better: true}
