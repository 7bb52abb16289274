module example.com/shop // the shop

require (
	example.com/tiles v1.0.0
)

replace (
	example.com/tiles v1.0.0 => ../tiles
	example.com/old => example.com/new v2.0.0
)
