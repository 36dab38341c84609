# Publishes the site. In the repository's settings, set Pages > Source to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - id: pages
        uses: actions/configure-pages@v6
      # On Linux, PyPI's torch is the CUDA build, of several gigabytes.
      - name: Install the tools, with the CPU build of torch
        run: |
          python -m pip install nox
          torch=$(python -c "import noxfile; print(noxfile.TORCH[0])")
          python -m pip install "$torch" --index-url https://download.pytorch.org/whl/cpu
          python -m pip install --editable ".[docs]"
      - name: Build the site
        run: python -m nox --no-venv --no-install -s docs
        env:
          MLALGOS_SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: docs/_build/html

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
