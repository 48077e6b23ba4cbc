# Pushing the tag release/v1.2.3 releases its commit as v1.2.3. See docs/releasing.md.
name: Release
on:
  push:
    tags: [release/v*]
permissions:
  contents: read
concurrency: release
jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  tag:
    needs: ci
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
      packages: write
    outputs:
      version: ${{ steps.name.outputs.version }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - id: name
        name: Check the version
        run: |
          version=${GITHUB_REF_NAME#release/}
          scripts/release check "$version"
          echo "version=$version" >>"$GITHUB_OUTPUT"
          echo "image=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_OUTPUT"
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - name: Build the archives
        env:
          VERSION: ${{ steps.name.outputs.version }}
        run: scripts/release archives "$VERSION" dist
      - uses: actions/upload-artifact@v6
        with:
          name: archives
          path: dist
          overwrite: true
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - id: image
        uses: docker/build-push-action@v6
        with:
          context: .
          platforms: linux/amd64,linux/arm64
          build-args: VERSION=${{ steps.name.outputs.version }}
          labels: org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
          tags: ${{ steps.name.outputs.image }}:${{ steps.name.outputs.version }}
          push: true
      # Last in its job, so that the job can be run again after any failure.
      - name: Push the release commit under the version's tag
        env:
          VERSION: ${{ steps.name.outputs.version }}
          IMAGE: ${{ steps.name.outputs.image }}@${{ steps.image.outputs.digest }}
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          scripts/release tag "$VERSION" dist "$IMAGE" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$VERSION"
          git push origin "refs/tags/$VERSION"

  publish:
    needs: tag
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: archives
          path: dist
      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          VERSION: ${{ needs.tag.outputs.version }}
          PRERELEASE: ${{ contains(needs.tag.outputs.version, '-') }}
        run: gh release create "$VERSION" dist/* --verify-tag --generate-notes --prerelease="$PRERELEASE"

  try:
    needs: [tag, publish]
    uses: ./.github/workflows/self-test.yml
    with:
      release: refs/tags/${{ needs.tag.outputs.version }}

  promote:
    needs: [tag, try]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - name: Move the major tag
        env:
          VERSION: ${{ needs.tag.outputs.version }}
        run: scripts/release promote "$VERSION"
