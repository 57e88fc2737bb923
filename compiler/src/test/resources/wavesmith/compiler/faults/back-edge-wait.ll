@cells = addrspace(1) global [64 x i32] zeroinitializer

define i32 @f(i32 %lane) {
entry:
  %cell = getelementptr i32, ptr addrspace(1) @cells, i32 %lane
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %carried = phi i32 [%lane, %entry], [%loaded, %loop]
  %more = add i32 %carried, 1
  store i32 %more, ptr addrspace(1) %cell
  fence syncscope("workgroup") acq_rel
  %loaded = load i32, ptr addrspace(1) %cell
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 5
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %loaded
}
