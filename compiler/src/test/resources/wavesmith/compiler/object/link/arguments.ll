; Kernels that between them have every kind of argument, and every attribute that reaches the metadata.

%pair = type { i8, double }
@dynamic = external addrspace(3) global [0 x i32]
@fixed = internal addrspace(3) global [5 x i32] poison

define amdgpu_kernel void @opencl(ptr addrspace(1) noalias readonly %in, ptr addrspace(3) align 16 %local,
    ptr addrspace(4) byref(%pair) align 16 %pair, <3 x i32> %vector, i1 %n, ptr %flat,
    ptr addrspace(4) noalias writeonly %out, ptr addrspace(4) %image, ptr addrspace(4) %sampler, ptr addrspace(1) %pipe,
    ptr addrspace(1) %queue, ptr addrspace(8) %resource, i16 %0) #0
    !kernel_arg_type !0 !kernel_arg_base_type !0 !kernel_arg_access_qual !1 !kernel_arg_type_qual !2
    !reqd_work_group_size !3 !work_group_size_hint !3 !vec_type_hint !4 {
  ret void
}

; These two let the pointer escape, so that any hidden argument may be read.
define amdgpu_kernel void @hidden(i8 %x) #1 {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  store volatile ptr addrspace(4) %hidden, ptr addrspace(3) @dynamic
  store volatile i8 %x, ptr addrspace(3) @dynamic
  store volatile i8 %x, ptr addrspace(3) @fixed
  ret void
}

define amdgpu_kernel void @everything_hidden(ptr addrspace(3) %local) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  store volatile ptr addrspace(4) %hidden, ptr addrspace(3) %local
  ret void
}

define amdgpu_kernel void @nothing() #0 {
  ret void
}

attributes #0 = { "amdgpu-no-implicitarg-ptr" "uniform-work-group-size"="true" "amdgpu-flat-work-group-size"="8,8"
    "amdgpu-max-num-workgroups"="4,5,4294967295" "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
attributes #1 = { "amdgpu-no-hostcall-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-default-queue"
    "amdgpu-ieee"="false" "target-features"="+cumode" "device-init" }

!llvm.printf.fmts = !{!5}
!opencl.ocl.version = !{!6}

!0 = !{!"int*", !"float*", !"pair", !"int3", !"bool", !"char*", !"char*", !"image2d_t", !"sampler_t", !"int",
    !"queue_t", !"", !"short"}
!1 = !{!"none", !"none", !"none", !"none", !"none", !"none", !"none", !"read_only", !"none", !"write_only", !"none",
    !"none", !"none"}
!2 = !{!"restrict const", !"volatile", !"", !"", !"", !"", !"", !"", !"", !"pipe", !"", !"", !""}
!3 = !{i32 4, i32 2, i32 1}
!4 = !{<4 x i32> poison, i32 0}
!5 = !{!"1:1:4:%d;\5Cn"}
!6 = !{i32 2, i32 0}
