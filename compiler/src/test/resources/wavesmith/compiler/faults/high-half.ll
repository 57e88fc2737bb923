define i32 @f(i32 %lane) {
  %early = icmp ult i32 %lane, 5
  %constant = select i1 %early, i64 u0x0000000700000002, i64 u0x0000000900000003
  %halves = bitcast i64 %constant to <2 x i32>
  %high = extractelement <2 x i32> %halves, i32 1
  %r = mul i32 %lane, %high
  ret i32 %r
}
