class Draft
  def before
    1
  end

  def missing_end
    if ready
      start
  end

  def open_string
    puts "never closed
  end

  def after
    2
  end
end
