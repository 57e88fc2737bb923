; Matrix products as gfx942 has them. It is compiled, never run.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @product(ptr addrspace(1) inreg %data, i32 inreg %steps) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 @llvm.amdgcn.ds.bpermute(i32 %item, i32 %item)
  br label %loop
loop:
  %step = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <16 x float> [ zeroinitializer, %entry ], [ %added, %loop ]
  %index = add i32 %first, %step
  %at = getelementptr <4 x half>, ptr addrspace(1) %data, i32 %index
  %tile = load <4 x half>, ptr addrspace(1) %at, align 8
  %added = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %tile, <4 x half> %tile, <16 x float> %sum, i32 0, i32 0, i32 0)
  %next = add i32 %step, 1
  %more = icmp slt i32 %next, %steps
  br i1 %more, label %loop, label %exit
exit:
  %halves = fptrunc <16 x float> %added to <16 x half>
  store <16 x half> %halves, ptr addrspace(1) %at, align 16
  ret void
}
