name: bundlesmith
description: Installs bundlesmith, and checks an OLM bundle or publishes a release.

inputs:
  release:
    description: The operator's version to publish with `bundlesmith release`, in place of the two checks.
  release-args:
    description: More arguments for `release`, one on each line.
  manifests:
    description: The file or folder of rendered manifests. The default is the `input` in bundlesmith.yaml.
  generate-args:
    description: More arguments for `generate bundle --check`, one on each line.
  bundle:
    description: The bundle's folder. The default is `bundle`.
  previous:
    description: The folder or image to upgrade from. The default is the base branch's bundle.
  diff-args:
    description: More arguments for `bundle diff`, one on each line.
  check-drift:
    description: Whether to check that the bundle matches the manifests.
    default: "true"
  check-upgrade:
    description: Whether to check the upgrade.
    default: "true"
  working-directory:
    description: The folder that bundlesmith runs in, and that paths start from.
    default: .
  version:
    description: The release to install. The default is the action's own version.
  releases-url:
    description: The address under which each release has a folder. The default is in the action's repository.

# Values reach the scripts only through `env`, so the shell never reads one as code.
runs:
  using: composite
  steps:
    - name: Install bundlesmith
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.ci/action/install"'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_RELEASES_URL: ${{ inputs.releases-url }}
    - name: Check the bundle
      if: ${{ inputs.release == '' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.ci/action/check"'
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE_COMMIT: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        INPUT_MANIFESTS: ${{ inputs.manifests }}
        INPUT_GENERATE_ARGS: ${{ inputs.generate-args }}
        INPUT_BUNDLE: ${{ inputs.bundle }}
        INPUT_PREVIOUS: ${{ inputs.previous }}
        INPUT_DIFF_ARGS: ${{ inputs.diff-args }}
        INPUT_CHECK_DRIFT: ${{ inputs.check-drift }}
        INPUT_CHECK_UPGRADE: ${{ inputs.check-upgrade }}
    - name: Publish the release
      if: ${{ inputs.release != '' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.ci/action/release"'
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_RELEASE: ${{ inputs.release }}
        INPUT_RELEASE_ARGS: ${{ inputs.release-args }}
        INPUT_MANIFESTS: ${{ inputs.manifests }}
        INPUT_BUNDLE: ${{ inputs.bundle }}
