namespace: prod
resources:
- ../base
components:
- ../keys
configMapGenerator:
- name: keys
  envs:
  - keys.env
