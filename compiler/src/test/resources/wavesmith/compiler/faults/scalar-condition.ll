@three = addrspace(4) externally_initialized constant i32 3
@sink = addrspace(1) global i32 0

define i32 @f(i32 %lane) {
entry:
  %n = load i32, ptr addrspace(4) @three
  %is = icmp eq i32 %n, 3
  %wide = zext i32 %n to i64
  %sum = add i64 %wide, u0x0000000400000000
  %carried = add i64 %sum, %sum
  %shifted = lshr i64 %carried, 33
  %high = trunc i64 %shifted to i32
  %chosen = select i1 %is, i32 %high, i32 9
  br i1 %is, label %then, label %join
then:
  store volatile i32 1, ptr addrspace(1) @sink
  br label %join
join:
  %way = phi i32 [40, %then], [90, %entry]
  %both = add i32 %way, %chosen
  %r = add i32 %both, %lane
  ret i32 %r
}
