# Four pods audit a quarter of /audit/targets.txt each. The image is yours: Node, with Atalaya installed globally.
# When the Job is complete, from any pod with the same volume: atalaya merge /audit/shard-*.json
apiVersion: batch/v1
kind: Job
metadata:
  name: atalaya-audit
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 1
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: audit
          image: registry.example/atalaya:latest
          workingDir: /audit
          # Findings (1) and unread servers (3) are for the merge to report, so a pod fails only if it wrote no report.
          command:
            - sh
            - -c
            - |
              report="shard-$JOB_COMPLETION_INDEX.json"
              rm -f "$report"
              atalaya audit --targets targets.txt --shard "$JOB_COMPLETION_INDEX/4" --format json --output "$report"
              test -s "$report"
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: audit, mountPath: /audit }
      volumes:
        - name: audit
          # Must allow ReadWriteMany, since the pods may be on several nodes.
          persistentVolumeClaim: { claimName: atalaya-audit }
