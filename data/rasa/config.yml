recipe: default.v1
assistant_id: memwalk
language: en
# Memwalk's parser is the NLU; see endpoints.yml.
pipeline: []
policies:
  - name: MemoizationPolicy
  - name: RulePolicy
