open Money

(* let hidden = (* nested *) 1 *)
type t = {
  mutable count : int;
}

exception Empty

let rec total cart =
  let local = 1 in
  even cart + local
and even _ = 0

module Line = struct
  let price line = Money.sum line
end

let () = print_string "let quoted = 1"
