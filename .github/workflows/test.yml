name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Allow the user namespaces that the grading sandbox uses
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
  # Not yet run: no Mac or Windows machine has been at hand. This covers what a student does:
  # install, then compile and sample.
  student:
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install ".[dev]"
      - name: Install Stan, and run a program with a Greek letter in a comment
        shell: python
        run: |
          import course
          program = "// \u03c1\nparameters { real x; } model { x ~ normal(3, 1); }"
          fit = course.stan.model(program).sample(seed=1, show_progress=False)
          assert round(fit.stan_variable("x").mean()) == 3
      - name: Test the library, without the shared fixtures, which need the grading sandbox
        run: >-
          python -m pytest --noconftest tests/course/test_data.py
          tests/course/test_mixture_fit.py tests/course/test_stan_programs.py
