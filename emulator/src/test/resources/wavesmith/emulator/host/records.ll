; OpenCL's printf, with the record laid out as clang does it, and no care for a full buffer.
target triple = "amdgcn-amd-amdhsa"

%record = type <{i32, i32, [4 x i8], [4 x float], [2 x i32], double}>

define amdgpu_kernel void @report() {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %hidden, i64 72
  %buffer = load ptr addrspace(1), ptr addrspace(4) %field
  %used = atomicrmw add ptr addrspace(1) %buffer, i32 44 monotonic
  %offset = add i32 %used, 8
  %room = getelementptr i8, ptr addrspace(1) %buffer, i32 %offset
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %filled = insertvalue %record <{i32 1, i32 0, [4 x i8] c"abc\00", [4 x float] [float 1.0, float 2.0, float 3.0, float 0.0],
                                  [2 x i32] [i32 -1, i32 2], double 0.5}>, i32 %item, 1
  store %record %filled, ptr addrspace(1) %room, align 4
  ret void
}

!llvm.printf.fmts = !{!0}
!0 = !{!"1:5:4:4:16:8:8:%d\\72 %s %.1v3hlf %v2hhd %g 100%%\\n"}
