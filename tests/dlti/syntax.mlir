// RUN: mlir-analyzer opt %s --allow-unregistered-dialect | Unchanged %s
// RUN: mlir-analyzer opt %s --allow-unregistered-dialect --mlir-print-op-generic | mlir-analyzer opt --allow-unregistered-dialect | Unchanged %s

module {
  "t.op"() {a = #dlti.dl_spec<index = 32 : i64, "t.key" = [1]>, b = #dlti.dl_entry<"k", 1 : i64>, c = #dlti.target_system_spec<"CPU" = #dlti.target_device_spec<"size" = 4 : i64>>} : () -> ()
}
