# Builds the site and publishes it on GitHub Pages. docs/site.md says how to turn that on.
name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install .
      - name: Build, with the folders lessons and exercises if the repository has them
        env:
          IS_PRIVATE: ${{ github.event.repository.private }}
        run: |
          flags=()
          if [ -d lessons ]; then flags+=(--lessons lessons); fi
          if [ -d exercises ]; then
            if [ "$IS_PRIVATE" != true ]; then
              echo "::error::Anyone can read the solutions in exercises. Make this repository private."
              exit 1
            fi
            flags+=(--exercises exercises)
          fi
          mrviz site --output _site "${flags[@]}"
      - uses: actions/upload-pages-artifact@v4

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - id: publish
        uses: actions/deploy-pages@v4
