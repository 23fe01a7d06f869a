# Four jobs audit a quarter of targets.txt each, and a fifth joins their reports. Replace URL and COMMIT.
name: Atalaya
on:
  workflow_dispatch:
permissions:
  contents: read
env:
  ATALAYA: git+URL#COMMIT
jobs:
  audit:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 22, package-manager-cache: false }
      - run: |
          npm install --allow-git=root --prefix "$RUNNER_TEMP/atalaya" "$ATALAYA"
          echo "$RUNNER_TEMP/atalaya/node_modules/.bin" >> "$GITHUB_PATH"
      # Findings (1) and unread servers (3) are for the merge to report, so this fails only if it wrote no report.
      - name: Audit one shard
        run: |
          report="$RUNNER_TEMP/shard-$SHARD.json"
          atalaya audit --targets targets.txt --shard "$SHARD/4" --format json --output "$report" || test -s "$report"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-*.json
  merge:
    needs: audit
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-node@v5
        with: { node-version: 22, package-manager-cache: false }
      - run: |
          npm install --allow-git=root --prefix "$RUNNER_TEMP/atalaya" "$ATALAYA"
          echo "$RUNNER_TEMP/atalaya/node_modules/.bin" >> "$GITHUB_PATH"
      - uses: actions/download-artifact@v5
        with: { pattern: shard-*, merge-multiple: true }
      - name: Merge the shards
        run: atalaya merge shard-*.json --format markdown --output "$GITHUB_STEP_SUMMARY"
