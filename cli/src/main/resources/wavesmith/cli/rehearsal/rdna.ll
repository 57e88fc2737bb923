; Images and matrix products as gfx11 has them. It is compiled, never run.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @copy(ptr addrspace(4) %in, ptr addrspace(4) %out) !kernel_arg_access_qual !0 !kernel_arg_type !1 !kernel_arg_base_type !1 {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %u = uitofp i32 %x to float
  %v = uitofp i32 %y to float
  %source = load <8 x i32>, ptr addrspace(4) %in, align 32
  %pixel = call <4 x float> @llvm.amdgcn.image.sample.lz.2d.v4f32.f32.v8i32.v4i32(i32 15, float %u, float %v, <8 x i32> %source, <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i1 false, i32 0, i32 0)
  %target = load <8 x i32>, ptr addrspace(4) %out, align 32
  call void @llvm.amdgcn.image.store.2d.v4f32.i32.v8i32(<4 x float> %pixel, i32 15, i32 %x, i32 %y, <8 x i32> %target, i32 0, i32 0)
  ret void
}

define amdgpu_kernel void @product(ptr addrspace(1) %data, i32 %steps) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %other = call i32 @llvm.amdgcn.permlanex16.i32(i32 %item, i32 %item, i32 1985229328, i32 -19088744, i1 true, i1 false)
  %first = call i32 @llvm.amdgcn.perm(i32 %item, i32 %other, i32 84148480)
  br label %loop
loop:
  %step = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <8 x float> [ zeroinitializer, %entry ], [ %added, %loop ]
  %index = add i32 %first, %step
  %at = getelementptr <16 x half>, ptr addrspace(1) %data, i32 %index
  %tile = load <16 x half>, ptr addrspace(1) %at, align 16
  %added = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16(<16 x half> %tile, <16 x half> %tile, <8 x float> %sum)
  %next = add i32 %step, 1
  %more = icmp slt i32 %next, %steps
  br i1 %more, label %loop, label %exit
exit:
  store <8 x float> %added, ptr addrspace(1) %at, align 16
  ret void
}

!0 = !{!"read_only", !"write_only"}
!1 = !{!"image2d_t", !"image2d_t"}
