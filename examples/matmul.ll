; c = a * b for square matrices in row order, whose size n is a multiple of 8.
; A workgroup of 8 by 8 computes one tile of c, and brings the tiles of a and b that it needs through LDS.

target triple = "amdgcn-amd-amdhsa"

@a.tile = internal addrspace(3) global [8 x [8 x float]] poison, align 16
@b.tile = internal addrspace(3) global [8 x [8 x float]] poison, align 16

define amdgpu_kernel void @matmul(ptr addrspace(1) noalias readonly %a, ptr addrspace(1) noalias readonly %b,
                                  ptr addrspace(1) noalias %c, i32 %n) #0 !reqd_work_group_size !0 {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %tile.x = call i32 @llvm.amdgcn.workgroup.id.x()
  %tile.y = call i32 @llvm.amdgcn.workgroup.id.y()
  %left = shl i32 %tile.x, 3
  %top = shl i32 %tile.y, 3
  %column = add i32 %left, %x
  %row = add i32 %top, %y
  %a.slot = getelementptr inbounds [8 x float], ptr addrspace(3) @a.tile, i32 %y, i32 %x
  %b.slot = getelementptr inbounds [8 x float], ptr addrspace(3) @b.tile, i32 %y, i32 %x
  br label %tile

tile:
  %base = phi i32 [ 0, %entry ], [ %next.base, %tile.done ]
  %before = phi float [ 0.0, %entry ], [ %next.sum, %tile.done ]
  %a.column = add i32 %base, %x
  %b.row = add i32 %base, %y
  %a.address = call ptr addrspace(1) @element(ptr addrspace(1) %a, i32 %n, i32 %row, i32 %a.column)
  %b.address = call ptr addrspace(1) @element(ptr addrspace(1) %b, i32 %n, i32 %b.row, i32 %column)
  %a.value = load float, ptr addrspace(1) %a.address
  %b.value = load float, ptr addrspace(1) %b.address
  store float %a.value, ptr addrspace(3) %a.slot
  store float %b.value, ptr addrspace(3) %b.slot
  call void @synchronize()
  br label %product

product:
  %k = phi i32 [ 0, %tile ], [ %next.k, %product ]
  %sum = phi float [ %before, %tile ], [ %next.sum, %product ]
  %a.factor.slot = getelementptr inbounds [8 x float], ptr addrspace(3) @a.tile, i32 %y, i32 %k
  %b.factor.slot = getelementptr inbounds [8 x float], ptr addrspace(3) @b.tile, i32 %k, i32 %x
  %a.factor = load float, ptr addrspace(3) %a.factor.slot
  %b.factor = load float, ptr addrspace(3) %b.factor.slot
  %next.sum = call float @llvm.fmuladd.f32(float %a.factor, float %b.factor, float %sum)
  %next.k = add i32 %k, 1
  %more.factors = icmp ult i32 %next.k, 8
  br i1 %more.factors, label %product, label %tile.done

tile.done:
  ; Nobody may overwrite the tiles while others still read them.
  call void @synchronize()
  %next.base = add i32 %base, 8
  %more.tiles = icmp ult i32 %next.base, %n
  br i1 %more.tiles, label %tile, label %exit

exit:
  %c.address = call ptr addrspace(1) @element(ptr addrspace(1) %c, i32 %n, i32 %row, i32 %column)
  store float %next.sum, ptr addrspace(1) %c.address
  ret void
}

define internal ptr addrspace(1) @element(ptr addrspace(1) %matrix, i32 %n, i32 %row, i32 %column) alwaysinline {
  %row.start = mul i32 %row, %n
  %position = add i32 %row.start, %column
  %index = zext i32 %position to i64
  %address = getelementptr inbounds float, ptr addrspace(1) %matrix, i64 %index
  ret ptr addrspace(1) %address
}

define internal void @synchronize() alwaysinline convergent {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workitem.id.y()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workgroup.id.y()
declare void @llvm.amdgcn.s.barrier()
declare float @llvm.fmuladd.f32(float, float, float)

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "amdgpu-no-implicitarg-ptr" }

!0 = !{i32 8, i32 8, i32 1}
