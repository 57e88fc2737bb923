@even = addrspace(1) global i32 11
@odd = addrspace(1) global i32 22

; Forty values are live across the load, in a kernel that may not have as many registers.
define i32 @f(i32 %lane) alwaysinline {
  %slot = alloca <40 x i32>, align 16, addrspace(5)
  %one = insertelement <40 x i32> poison, i32 %lane, i32 0
  %all = shufflevector <40 x i32> %one, <40 x i32> poison, <40 x i32> zeroinitializer
  store volatile <40 x i32> %all, ptr addrspace(5) %slot, align 16
  %live = load volatile <40 x i32>, ptr addrspace(5) %slot, align 16
  %is.odd = trunc i32 %lane to i1
  %base = select i1 %is.odd, ptr addrspace(1) @odd, ptr addrspace(1) @even
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %base, i16 0, i64 4, i32 822243328)
  %loaded = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  store volatile i32 %loaded, ptr addrspace(5) %slot
  store volatile <40 x i32> %live, ptr addrspace(5) %slot, align 16
  %sum = call i32 @llvm.vector.reduce.add(<40 x i32> %live)
  %r = add i32 %sum, %loaded
  ret i32 %r
}

define amdgpu_kernel void @crowded(ptr addrspace(1) %out) "amdgpu-num-vgpr"="20" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %value = call i32 @f(i32 %lane)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %slot
  ret void
}
