@cells = addrspace(1) global [64 x i32] zeroinitializer
@flag = addrspace(1) global i32 0

define i32 @f(i32 %lane) {
  %cell = getelementptr i32, ptr addrspace(1) @cells, i32 %lane
  store i32 %lane, ptr addrspace(1) %cell
  fence syncscope("agent") release
  store atomic i32 1, ptr addrspace(1) @flag syncscope("agent") monotonic, align 4
  %seen = load atomic i32, ptr addrspace(1) @flag syncscope("agent") acquire, align 4
  %data = load i32, ptr addrspace(1) %cell
  %r = add i32 %data, %seen
  ret i32 %r
}
