releases:
- name: prod
  chart: ./chart
  values:
  - settings/prod.yaml
  set:
  - name: key.name
    value: prod
