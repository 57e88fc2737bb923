; out[i] = twice(a * x[i]) + offset, by way of both kinds of LDS.
@dynamic = external addrspace(3) global [0 x float], align 4

define amdgpu_kernel void @scale(float %a, ptr addrspace(1) %x, ptr addrspace(1) %out, ptr addrspace(3) %local) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %offset.address = getelementptr i8, ptr addrspace(4) %hidden, i64 40
  %offset = load i64, ptr addrspace(4) %offset.address
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, ptr addrspace(1) %x, i32 %i
  %value = load float, ptr addrspace(1) %from
  %product = fmul float %a, %value
  %first = getelementptr float, ptr addrspace(3) %local, i32 %i
  store volatile float %product, ptr addrspace(3) %first
  %kept = load volatile float, ptr addrspace(3) %first
  %doubled = call float @twice(float %kept)
  %second = getelementptr float, ptr addrspace(3) @dynamic, i32 %i
  store volatile float %doubled, ptr addrspace(3) %second
  %again = load volatile float, ptr addrspace(3) %second
  %addend = uitofp i64 %offset to float
  %result = fadd float %again, %addend
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %result, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @copy(ptr addrspace(1) %from, ptr addrspace(1) %to, ptr addrspace(1) %unused) {
  %bytes = load <4 x i32>, ptr addrspace(1) %from
  store <4 x i32> %bytes, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @put(<2 x i32> %value, ptr addrspace(1) %to) {
  store <2 x i32> %value, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @pick(ptr addrspace(4) %image, ptr addrspace(4) %sampler, ptr addrspace(1) %out)
    !kernel_arg_base_type !0 {
  %texels = load <8 x i32>, ptr addrspace(4) %image
  %mode = load <4 x i32>, ptr addrspace(4) %sampler
  %texel = call <2 x float> @llvm.amdgcn.image.sample.lz.2d.v2f32.f32(
      i32 3, float 9.0, float 0.5, <8 x i32> %texels, <4 x i32> %mode, i1 false, i32 0, i32 0)
  store <2 x float> %texel, ptr addrspace(1) %out
  ret void
}

declare float @twice(float)

!0 = !{!"image2d_t", !"sampler_t", !"float2*"}
