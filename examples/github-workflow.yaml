# Annotates a pull request whose manifests would not run. Copy it to .github/workflows/, and set:
#   the variable BERTH_IMAGE   the image that you built from berth's Dockerfile, where the runner can pull it
#   the secret KUBECONFIG      a kubeconfig with a token that may list the cluster's objects
name: berth

on:
  pull_request:
    paths: [manifests/**]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - name: Will it run?
        env:
          IMAGE: ${{ vars.BERTH_IMAGE }}
          KUBECONFIG_TEXT: ${{ secrets.KUBECONFIG }}
        run: |
          umask 077
          printenv KUBECONFIG_TEXT > "$RUNNER_TEMP/kubeconfig"
          docker run --rm --user "$(id -u)" --workdir /work --volume "$PWD:/work:ro" \
            --volume "$RUNNER_TEMP/kubeconfig:/kubeconfig:ro" "$IMAGE" \
            check --kubeconfig /kubeconfig -f manifests --fail-on preemption -o github
