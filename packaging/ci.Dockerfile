# The image for CI jobs: hcp-identity with a shell, git, kustomize and helm.
# FUNCTION names the image that the Dockerfile at the top builds. BUILDERS names any image that has /tmp/builders/bin.
ARG FUNCTION
ARG BUILDERS=download
ARG BASE=debian:13-slim

FROM mambaorg/micromamba:2 AS download
RUN micromamba create --yes --prefix /tmp/builders --channel conda-forge kustomize=5 kubernetes-helm=4

FROM ${BUILDERS} AS builders
FROM ${FUNCTION} AS function

# Azure Pipelines needs glibc, bash, root and no entrypoint.
FROM ${BASE}
# A runner's checkout belongs to another user than the job's.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system safe.directory '*'
COPY --from=builders /tmp/builders/bin/kustomize /tmp/builders/bin/helm /usr/local/bin/
COPY --from=function /hcp-identity /usr/local/bin/
COPY --from=function /LICENSE /usr/local/share/doc/hcp-identity/
