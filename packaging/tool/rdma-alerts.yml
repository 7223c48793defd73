# SPDX-License-Identifier: GPL-2.0
# Name this file under rule_files in prometheus.yml.
groups:
  - name: rdma
    rules:
      - alert: RdmaProblem
        expr: rdma_findings{severity="error"} > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }}: {{ $labels.kind }} in {{ $labels.rdma_job }}"
          description: Run "rdma resource check" on the host.
      - alert: RdmaFailure
        expr: increase(rdma_findings_total{severity="error"}[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }}: {{ $labels.kind }} in the last 10 minutes"
          description: Run "rdma resource check since 10m" on the host.
      - alert: RdmaLeak
        expr: rdma_findings{kind="leak"} > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }}: {{ $labels.rdma_job }} has left a context behind"
          description: Run "rdma resource check kind leak" on the host.
      - alert: RdmaNearLimit
        expr: rdma_findings{kind="near-limit"} > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }}: {{ $labels.rdma_job }} is near a limit"
          description: Run "rdma resource check kind near-limit" on the host.
