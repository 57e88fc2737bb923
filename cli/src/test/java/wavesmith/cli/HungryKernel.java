package wavesmith.cli;

/** Makes IR whose register pressure is known: it loads values, keeps them all, and stores them again. */
final class HungryKernel {
    /** The source that the debug locations lead to. */
    static final String SOURCE = "kernel {\n  load();\n  between();\n  store();\n}\n";

    private HungryKernel() {}

    /** Volatile accesses keep their order, so the first value is the last to be needed. */
    static String function(String name, int values, String between, String attributes) {
        StringBuilder ir = new StringBuilder("define amdgpu_kernel void @\"" + name + "\"(ptr addrspace(3) %base) ");
        ir.append(attributes).append(" !dbg !1 {\n  %id = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !2\n");
        ir.append("  %at = getelementptr i32, ptr addrspace(3) %base, i32 %id, !dbg !2\n");
        for (int i = 0; i < values; i++) {
            ir.append("  %v").append(i).append(" = load volatile i32, ptr addrspace(3) %at, !dbg !2\n");
        }
        ir.append(between.isEmpty() ? "" : "  " + between + ", !dbg !3\n");
        for (int i = values - 1; i >= 0; i--) {
            ir.append("  store volatile i32 %v").append(i).append(", ptr addrspace(3) %at, !dbg !4\n");
        }
        return ir.append("  ret void, !dbg !4\n}\n").toString();
    }

    static String metadata(String file) {
        return """
            !0 = !DIFile(filename: "%s", directory: "/elsewhere")
            !1 = distinct !DISubprogram(file: !0, line: 1)
            !2 = !DILocation(line: 2, scope: !1)
            !3 = !DILocation(line: 3, scope: !1)
            !4 = !DILocation(line: 4, scope: !1)
            """.formatted(file);
    }

    static String module(int values, String attributes) {
        return function("hungry", values, "", attributes) + metadata("hungry.cl");
    }
}
