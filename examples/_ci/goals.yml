# Copy this to .github/workflows/goals.yml. It runs the goals in goals/ on every push.
name: Goals
on: [push, pull_request]

permissions:
  contents: read

jobs:
  goals:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache: false

      - name: Install run-task and a desktop
        run: |
          go install github.com/runtask/runtask/cmd/run-task@latest
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends xvfb jwm dbus-daemon at-spi2-core fonts-dejavu-core

      - name: Install the app under test
        run: sudo apt-get install -y --no-install-recommends mousepad

      - name: Run the goals
        run: >
          run-task goal goals/ --headless --parallel 2 --shard ${{ matrix.shard }}/2
          --retries 1 --timeout 5m --junit reports/junit.xml --reports reports/
        # Exact steps and committed recipes need no model. For a `do` step with no recipe, set one:
        # env:
        #   RUN_TASK_PROVIDER: anthropic
        #   RUN_TASK_API_KEY: ${{ secrets.MODEL_KEY }}

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports-${{ matrix.shard }}
          path: reports/
