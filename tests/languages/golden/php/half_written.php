<?php
class Draft
{
    public function before()
    {
    }

    public function broken()
    {
        if ($this->ready(
    }

    public function after()
    {
    }
}
