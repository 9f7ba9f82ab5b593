# pre-commit builds the wheel, since its Rust support cannot install from a workspace.
- id: mlir-check
  name: mlir-analyzer check
  description: Report errors in MLIR files
  entry: mlir-analyzer check
  language: python
  files: \.mlir$
  require_serial: true
- id: mlir-fmt
  name: mlir-analyzer fmt
  description: Format MLIR files
  entry: mlir-analyzer fmt
  language: python
  files: \.mlir$
  require_serial: true
