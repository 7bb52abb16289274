. $PSScriptRoot\Money.ps1

<# function Get-Hidden { } #>
Function global:Get-Total
{
$note = @"
function Get-Quoted {
"@
Measure-Money $note
}

class Cart {
    [int] $Count
    [void] Add($item) {
        $this.Save()
    }
}
