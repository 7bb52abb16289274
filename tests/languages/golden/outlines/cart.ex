defmodule Shop.Cart do
  @moduledoc """
  def hidden, do: :no
  """
  alias Shop.{Money, Tax}
  import Shop.Text
  @limit 3
  @type t :: map()

  def total([]), do: 0

  def total(items) when is_list(items) do
    Money.sum(items) + empty?(items)
  rescue
    _ -> ~s(def quoted)
  end

  defp empty?(items), do: items == []

  defmodule Line do
    defmacro priced(line), do: line
  end
end
