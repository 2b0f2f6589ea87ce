resources:
- prod
- test
